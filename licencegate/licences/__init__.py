"""From evidence to an SPDX expression. Nothing here touches the scanned repository."""
