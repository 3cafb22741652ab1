"""Maven and Gradle builds, and the jars that they make."""
