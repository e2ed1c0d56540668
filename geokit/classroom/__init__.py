"""What a teacher needs: the checker, the exercises, marking, courses, worksheets and the site."""
