"""The match-3 game: boards, matching, gravity, cascades and the rules of play."""
