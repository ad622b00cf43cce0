"""Real kubelets in a throw-away, isolated one-node cluster. Only the command is public."""
