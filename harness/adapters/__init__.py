"""One module a package: a function a method, which passes our settings on in the package's terms.

`standalone/worker.py` has the contract. A setting that is not given keeps the package's default.
"""
