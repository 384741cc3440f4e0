"""`learn init`: all the steps that bring a project in, as one."""
