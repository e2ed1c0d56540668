"""`watch` and `race`: the recorder, and then for each world its sentences beside its pictures."""
