"""What every part needs: errors, seeds, the guard, argument checks, and how a maze is stored."""
