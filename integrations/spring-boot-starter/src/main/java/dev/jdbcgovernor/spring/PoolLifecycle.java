package dev.jdbcgovernor.spring;

import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Ends the governor's threads and connections while the context is stopped, so that a CRaC
 * checkpoint can be taken. It stops after all other beans, and starts before them.
 */
final class PoolLifecycle implements SmartLifecycle, ApplicationListener<ContextClosedEvent> {
  private final GovernedPools pools;
  private final ApplicationContext context;
  private volatile boolean running;
  private volatile boolean closing;

  PoolLifecycle(GovernedPools pools, ApplicationContext context) {
    this.pools = pools;
    this.context = context;
  }

  @Override
  public void onApplicationEvent(ContextClosedEvent event) {
    closing |= event.getApplicationContext().equals(context);
  }

  @Override
  public void start() {
    pools.resume();
    running = true;
  }

  @Override
  public void stop() {
    running = false;
    // A context that closes destroys its beans next, and they may still run SQL.
    if (!closing) {
      pools.suspend();
    }
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public int getPhase() {
    return Integer.MIN_VALUE;
  }
}
