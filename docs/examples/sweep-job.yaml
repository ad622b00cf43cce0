# A Kubernetes Indexed Job that spreads a sweep over four pods. Each prints its shard to its log.
#
#   kubectl apply -f sweep-job.yaml
#   kubectl wait --for=condition=complete --timeout=1h job/podproof-sweep
#   for pod in $(kubectl get pods -l job-name=podproof-sweep \
#       --field-selector=status.phase=Succeeded -o name); do
#     kubectl logs "$pod" > "shard-${pod#pod/}.json"
#   done
#   podproof sweep --merge shard-*.json
apiVersion: batch/v1
kind: Job
metadata:
  name: podproof-sweep
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimit: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: sweep
          # An image of your own, with podproof on its PATH.
          image: podproof:0.1.0
          # The index counts from 0, and shards from 1.
          command:
            - sh
            - -c
            - exec podproof sweep --shard "$((JOB_COMPLETION_INDEX + 1))/4" --threads 2 --memory 3000 --json
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 4Gi}
