package dev.tidetable.internal.resume;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.TopicPartition;

/**
 * Gives every partition to the member that has some already, so that a second copy of a run gets
 * none.
 */
public final class FirstComeAssignor implements ConsumerPartitionAssignor {
  @Override
  public GroupAssignment assign(Cluster cluster, GroupSubscription group) {
    Map<String, Subscription> members = new TreeMap<>(group.groupSubscription());
    Map.Entry<String, Subscription> holder =
        Collections.max(
            members.entrySet(),
            Comparator.comparingInt(member -> member.getValue().ownedPartitions().size()));
    Map<String, Assignment> assignments = new HashMap<>();
    members.keySet().forEach(member -> assignments.put(member, new Assignment(List.of())));
    assignments.put(
        holder.getKey(),
        new Assignment(
            holder.getValue().topics().stream()
                .flatMap(topic -> cluster.partitionsForTopic(topic).stream())
                .map(info -> new TopicPartition(info.topic(), info.partition()))
                .toList()));
    return new GroupAssignment(assignments);
  }

  /** Only under this protocol does a member say what it has. */
  @Override
  public List<RebalanceProtocol> supportedProtocols() {
    return List.of(RebalanceProtocol.COOPERATIVE);
  }

  @Override
  public String name() {
    return "tidetable";
  }
}
