# Each night, an Indexed Job of 8 shards. The last to finish merges them.
# The image is yours: it holds the checkout, its dependencies, polymut and flock, and starts in the checkout.
# The claim is ReadWriteMany. It keeps each shard's cache, and the reports under runs/JOB/report.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: mutation
spec:
  schedule: "17 2 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: 8
      parallelism: 8
      # A failed gate is not worth a second try, and must not stop the other shards.
      backoffLimitPerIndex: 0
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: polymut
              image: your-tests:latest
              resources:
                requests: { cpu: "4", memory: 8Gi }
                limits: { cpu: "4", memory: 8Gi }
              env:
                - name: JOB
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.labels['batch.kubernetes.io/job-name']
              command: [sh, -c]
              args:
                - |
                  run="/data/runs/$JOB" own="$JOB_COMPLETION_INDEX"
                  polymut run --shard auto/8 --cache-dir "/data/cache/$own" --reporters json --out "$run/shards/$own"
                  status=$?
                  set -- "$run"/shards/*/mutation.json
                  [ $# = 8 ] || exit $status
                  flock "$run/lock" polymut merge "$@" --out "$run/report"
              volumeMounts:
                - { name: data, mountPath: /data }
          volumes:
            - name: data
              persistentVolumeClaim: { claimName: mutation }
