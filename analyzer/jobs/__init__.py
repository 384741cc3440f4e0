"""What the commands do: each job joins the system layer to the pure ones."""
