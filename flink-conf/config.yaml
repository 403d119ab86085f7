# Flink's settings for Tidetable. A cluster starts from this file, and embedded runs load it too.
# What exactly-once rests on (checkpoints, their folder, the state backend) is set by the job itself,
# so the job is just as safe on a cluster with other settings.

# Only this machine can reach Flink. For a cluster of several, name their addresses here.
jobmanager.rpc.address: 127.0.0.1
jobmanager.bind-host: 127.0.0.1
rest.address: 127.0.0.1
rest.bind-address: 127.0.0.1
taskmanager.host: 127.0.0.1
taskmanager.bind-host: 127.0.0.1

# An embedded run ignores these four: it has the heap of its JVM, and a slot for each thread.
jobmanager.memory.process.size: 1g
taskmanager.memory.process.size: 2g
taskmanager.numberOfTaskSlots: 2
parallelism.default: 1

# State is on the heap, so Flink's managed memory would lie unused.
taskmanager.memory.managed.fraction: 0.0

# A spare, in case the newest is damaged. Flink takes this from the cluster, never from a job.
execution.checkpointing.num-retained: 2

# An attached client hears of a job's progress, and of its reaching --until end, with the heartbeats.
heartbeat.interval: 500 ms
heartbeat.timeout: 20 s

# Rows cross the shuffle in batches already, so there is nothing to gain by waiting for more.
execution.buffer-timeout.interval: 0 ms

# Jobs come from `flink run`; the web page only shows them.
web.submit.enable: false
