"""The workflow: its config, the plan of its jobs, and what each job runs."""
