# bnlearn's hill climbing and tabu search. configs/package/bnlearn.yaml gives the arguments.
words <- commandArgs(trailingOnly = TRUE)
skip <- function(reason) {
  message(reason)
  quit(status = 69)
}
if (!requireNamespace("bnlearn", quietly = TRUE)) skip("R's bnlearn is not installed")

data <- read.csv(words[1], colClasses = "numeric")
categorical <- as.integer(regmatches(words[7], gregexpr("[0-9]+", words[7]))[[1]]) + 1
data[categorical] <- lapply(data[categorical], factor)

# Its scores are log likelihoods, where ours are -2 times those.
penalty <- list(k = as.numeric(words[6]) * log(nrow(data)) / 2)
score <- switch(words[5],
  local_score_BIC = c(score = "bic-g", penalty),
  local_score_BIC_categorical = c(score = "bic", penalty),
  local_score_cond_gauss = c(score = "bic-cg", penalty),
  local_score_BDeu = list(score = "bde", iss = 1),
  skip(paste("bnlearn has no", words[5]))
)
search <- getExportedValue("bnlearn", words[4])
invisible(do.call(search, c(list(data, max.iter = 1), score))) # Warms it up.
start <- Sys.time()
found <- do.call(search, c(list(data), score))
writeLines(format(as.numeric(Sys.time() - start, units = "secs"), digits = 9), words[3])
write.table(bnlearn::amat(found), words[2], sep = ",", row.names = FALSE, col.names = FALSE)
