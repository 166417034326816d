"""What polymut runs inside a Python project's processes: the runtime of woven code, and the pytest worker."""
