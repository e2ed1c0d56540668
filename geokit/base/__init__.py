"""What every other folder needs: errors, argument checks, seeds, limits, and stopping endless loops."""
