# A GitHub Actions workflow that tests your own status manager against podproof's model.
# Set the repository's variables PODPROOF_GIT_URL and PODPROOF_COMMIT, and adapt the two marked lines.
name: pod-lifecycle
on: [push, pull_request]
jobs:
  difftest:
    runs-on: ubuntu-latest
    container: debian:12
    env:
      PODPROOF_GIT_URL: ${{ vars.PODPROOF_GIT_URL }}
      PODPROOF_COMMIT: ${{ vars.PODPROOF_COMMIT }}
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        id: package
        with:
          path: /tmp/podproof.deb
          key: podproof-debian-12-${{ vars.PODPROOF_COMMIT }}
      - name: Build podproof
        if: steps.package.outputs.cache-hit != 'true'
        run: |
          git clone "$PODPROOF_GIT_URL" /tmp/podproof
          cd /tmp/podproof
          git checkout "$PODPROOF_COMMIT"
          ./dev install dpkg-dev file
          ./dev build deb
          cp build/podproof_*.deb /tmp/podproof.deb
      - run: apt-get install -y /tmp/podproof.deb && podproof --version
      - name: Build your status manager
        run: apt-get install -y build-essential && make # adapt
      - name: Compare it with the model
        env:
          IMPL: ./status-manager # adapt: a program that speaks the protocol
        # `reference` has every fix. To match a kubelet, bugs and all, name its release.
        run: podproof difftest --impl "$IMPL" --kubelet reference --junit difftest.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: difftest
          path: difftest.xml
