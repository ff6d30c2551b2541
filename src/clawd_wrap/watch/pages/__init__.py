"""What the live view's panes show, as painted lines. Everyone else's text goes through `Look.safe`."""
