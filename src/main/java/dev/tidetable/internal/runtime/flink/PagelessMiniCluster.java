package dev.tidetable.internal.runtime.flink;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.dispatcher.DispatcherGateway;
import org.apache.flink.runtime.dispatcher.SessionDispatcherFactory;
import org.apache.flink.runtime.dispatcher.runner.DefaultDispatcherRunnerFactory;
import org.apache.flink.runtime.entrypoint.component.DefaultDispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.resourcemanager.StandaloneResourceManagerFactory;
import org.apache.flink.runtime.rest.RestEndpointFactory;
import org.apache.flink.runtime.rest.handler.RestHandlerConfiguration;
import org.apache.flink.runtime.rest.handler.RestHandlerSpecification;
import org.apache.flink.runtime.webmonitor.WebMonitorEndpoint;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInboundHandler;

/**
 * An embedded Flink whose REST port answers nothing. Flink always opens one, through which any user
 * of this machine could submit code to this process; and its handlers take a while to load.
 */
@SuppressWarnings("try") // Flink's close() may throw anything.
final class PagelessMiniCluster extends MiniCluster {
  PagelessMiniCluster(MiniClusterConfiguration configuration) {
    super(configuration);
  }

  @Override
  protected DispatcherResourceManagerComponentFactory
      createDispatcherResourceManagerComponentFactory() {
    RestEndpointFactory<DispatcherGateway> empty =
        (settings, dispatcher, resourceManager, blobs, executor, metrics, election, errors) -> {
          RestHandlerConfiguration rest = RestHandlerConfiguration.fromConfiguration(settings);
          return new WebMonitorEndpoint<>(
              dispatcher,
              settings,
              rest,
              resourceManager,
              blobs,
              executor,
              metrics,
              election,
              RestEndpointFactory.createExecutionGraphCache(rest),
              errors) {
            @Override
            protected List<Tuple2<RestHandlerSpecification, ChannelInboundHandler>>
                initializeHandlers(CompletableFuture<String> address) {
              return new ArrayList<>();
            }
          };
        };
    return new DefaultDispatcherResourceManagerComponentFactory(
        DefaultDispatcherRunnerFactory.createSessionRunner(SessionDispatcherFactory.INSTANCE),
        StandaloneResourceManagerFactory.getInstance(),
        empty);
  }
}
