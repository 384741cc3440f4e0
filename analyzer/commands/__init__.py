"""One module a verb: read the arguments, call one function, print the result."""
