"""Pages that show the results to people. They are rendered here, and need no script except for review's keys."""
