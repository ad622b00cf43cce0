# What controllers commonly believe about pods. Each false belief is followed by a safe way to write
# it, whose name ends in -safely. docs/controllers.md has the verdicts.
podproofRules: 1
rules:
  - name: ended-pod-has-exit-codes
    rule: >
      !(self.status.phase in ['Succeeded', 'Failed']) ||
      has(self.status.containerStatuses) &&
      self.status.containerStatuses.all(c, has(c.state.terminated))
    message: a pod can fail before it has containers, or while they are still shown running
  - name: ended-pod-has-exit-codes-safely
    rule: >
      self.status.phase != 'Succeeded' ||
      self.status.containerStatuses.all(c, has(c.state.terminated))
    message: ask the phase whether a pod has ended, and expect exit codes only of a success

  - name: failure-is-final
    rule: oldSelf.status.phase != 'Failed' || self.status.phase == 'Failed'
    message: an evicted pod can go on to Succeeded, and one that pod GC failed back to Running
  - name: failure-is-final-safely
    rule: >
      !has(oldSelf.metadata.deletionTimestamp) || has(self.metadata.deletionTimestamp)
    message: record the first terminal phase that you see, and delete the pod; only that is final

  - name: running-means-a-container-runs
    rule: >
      self.status.phase != 'Running' ||
      self.status.containerStatuses.exists(c, has(c.state.running))
    message: the phase stays Running between restarts, and until the sandbox has stopped
  - name: running-means-a-container-runs-safely
    rule: >
      self.status.?containerStatuses.orValue([]).all(c, !c.ready || has(c.state.running))
    message: ask the container's own ready flag

  - name: failure-has-a-failed-container
    rule: >
      self.status.phase != 'Failed' ||
      self.status.?containerStatuses.orValue([]).exists(c,
        has(c.state.terminated) && c.state.terminated.exitCode != 0)
    message: a pod that is evicted, rejected or past its deadline fails with any exit codes
  - name: failure-has-a-failed-container-safely
    rule: >
      self.status.phase != 'Succeeded' ||
      self.status.containerStatuses.all(c, c.state.terminated.exitCode == 0)
    message: only a success says something about the exit codes

  - name: running-never-returns-to-pending
    rule: oldSelf.status.phase != 'Running' || self.status.phase != 'Pending'
    message: it does when the runtime loses its records, or init containers run again
  - name: running-never-returns-to-pending-safely
    rule: "!has(oldSelf.status.startTime) || has(self.status.startTime)"
    message: ask startTime whether a kubelet has taken the pod

  - name: kubelet-never-says-unknown
    rule: self.status.phase != 'Unknown'
