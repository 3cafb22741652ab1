"""Finding components, and listing their packages with the evidence for each."""
