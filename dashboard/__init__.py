"""TasteWheel's web app and command line."""
