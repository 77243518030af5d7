"""TasteWheel's engine."""
