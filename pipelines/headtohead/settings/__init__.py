"""What users configure: a project, its leagues and their models."""
