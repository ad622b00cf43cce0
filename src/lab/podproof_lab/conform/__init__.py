"""`podproof-lab conform`: whether a build of the kubelet behaves as a release does."""
