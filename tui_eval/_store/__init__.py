"""What is kept on disk: study files, splits, journals, models and run folders."""
