"""The web server that puts the table on the players' phones."""
