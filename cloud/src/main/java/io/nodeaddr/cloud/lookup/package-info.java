/**
 * How every cloud finds the instances of some Nodes.
 *
 * <ol>
 *   <li>{@link Search} runs the steps below, and gives each Node exactly one answer. A failure is never a missing
 *       instance.
 *   <li>{@link ListOrGet} lists the instances if the Nodes are many. The cloud gives it an {@link InstanceSource}.
 *   <li>{@link Batches} gets what the list leaves open. An API that filters by many IDs at once starts here.
 *   <li>{@link Candidates} chooses for a Node without a providerID.
 *   <li>{@link ReplacedInstances} searches again for each Node whose providerID found nothing.
 * </ol>
 */
package io.nodeaddr.cloud.lookup;
