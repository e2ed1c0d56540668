"""The textbook of mazes: the maze, its generators and its searches."""
