"""Running a process: its ports, background tasks, logs and health."""
