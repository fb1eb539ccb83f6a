"""Between levels: the scores, the intermission and the text screens."""
