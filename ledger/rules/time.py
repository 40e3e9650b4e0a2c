"""Game time, in whole seconds."""

TURN = 3
MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY
MONTH = 30 * DAY  # in a story with no dates
YEAR = 365 * DAY + 6 * HOUR
END_OF_TIME = 1000 * YEAR  # the clock's limit
