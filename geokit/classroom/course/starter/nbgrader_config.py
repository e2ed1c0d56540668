c = get_config()  # noqa: F821

# nbgrader's own gap raises an error, which would stop Run All at a challenge.
c.ClearSolutions.code_stub = {"python": "...  # your code here"}
