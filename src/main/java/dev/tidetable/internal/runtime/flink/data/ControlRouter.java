package dev.tidetable.internal.runtime.flink.data;

import dev.tidetable.internal.progress.Control;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Sends a group's hold to the subtask that has the group, and any other control to them all. */
public final class ControlRouter {
  /** Flink would put a much larger message on disk while it arrives. */
  private static final int PARCEL_CONTROLS = 1024;

  private final ToIntFunction<String> laneOf;
  private final List<String> keyOfLane;

  public ControlRouter(int lanes, ToIntFunction<String> laneOf) {
    this.laneOf = laneOf;
    this.keyOfLane = IntStream.range(0, lanes).mapToObj(lane -> keyIn(lane, laneOf)).toList();
  }

  public List<Parcel> route(List<Control> controls) {
    List<List<Control>> byLane = new ArrayList<>();
    keyOfLane.forEach(key -> byLane.add(new ArrayList<>()));
    for (Control control : controls) {
      if (control instanceof Control.Held held) {
        byLane.get(laneOf.applyAsInt(held.groupId())).add(control);
      } else {
        byLane.forEach(lane -> lane.add(control));
      }
    }
    List<Parcel> parcels = new ArrayList<>();
    for (int lane = 0; lane < byLane.size(); lane++) {
      List<Control> own = byLane.get(lane);
      for (int from = 0; from < own.size(); from += PARCEL_CONTROLS) {
        int to = Math.min(own.size(), from + PARCEL_CONTROLS);
        parcels.add(Parcel.of(own.subList(from, to), keyOfLane.get(lane)));
      }
    }
    return parcels;
  }

  private static String keyIn(int lane, ToIntFunction<String> laneOf) {
    int number = 0;
    while (laneOf.applyAsInt(String.valueOf(number)) != lane) {
      number++;
    }
    return String.valueOf(number);
  }
}
