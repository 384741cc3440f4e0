"""One module a verb: read the arguments, call a job, print the result."""
