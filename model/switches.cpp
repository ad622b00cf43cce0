#include "model/switches.hpp"

namespace podproof::model {

// A gated feature counts from the release that turns its gate on by default.
const std::vector<SwitchInfo>& switchTable() {
  using enum Binary;
#define SWITCH(id) Switch::id, #id
  // clang-format off
  static const std::vector<SwitchInfo> table = {
    {SWITCH(terminateUsesCache), kubelet, {"1.6"}, 41436,
     "TerminatePod caches the informer's status", "it caches its edit of the cached status"},
    {SWITCH(deleteWaitsForVolumes), kubelet, {"1.6"}, 41456,
     "a pod is removed once no container is shown running", "its volumes and cgroup must be gone too"},
    {SWITCH(deleteWaitsForContainers), kubelet, {"1.8"}, 50350,
     "a deleted pod keeps its container records", "they are removed once it is quiet, and removal waits for that"},
    {SWITCH(keepTerminatedEntry), kubelet, {"1.9", "1.8.3"}, 54593,
     "a removed app container is shown waiting", "its terminated entry stays; the previous status is the cached one"},
    {SWITCH(kubeletTransitionCheck), kubelet, {"1.9"}, 54597,
     "the status cache takes any update", "it drops one that revives a container that must not restart"},
    {SWITCH(apiTransitionCheck), controlPlane, {"1.10"}, 54530,
     "the API server takes any status", "it refuses one that revives a container that must not restart"},
    {SWITCH(pinTerminalFromPodCopy), kubelet, {"1.10"}, 59767,
     "the phase is always computed afresh", "a terminal phase in the worker's pod copy is kept"},
    {SWITCH(patchStatus), kubelet, {"1.11"}, 62306,
     "a full update, with resourceVersion", "a patch, without it"},
    {SWITCH(containersReadyAndGates), kubelet, {"1.11"}, 64646,
     "only Ready", "ContainersReady, and readiness gates"},
    {SWITCH(localRedirectsOnly), kubelet, {"1.14"}, 75416,
     "an HTTP probe follows any redirect", "a redirect to another host counts as success"},
    {SWITCH(getPodsOverwrites), kubelet, {"1.15"}, 77661,
     "listing the kubelet's pods changes nothing", "it overwrites the informer's statuses with the cached ones"},
    {SWITCH(daemonSetSkewRecheck), controlPlane, {"1.15"}, 77208,
     "one delayed recheck of availability", "rechecks until the ready and available counts agree"},
    {SWITCH(getPodsStaticOnly), kubelet, {"1.18", "1.17.1", "1.16.5", "1.15.8"}, 84951,
     "listing pods overwrites every pod's status", "only those of static pods"},
    {SWITCH(patchCarriesUID), kubelet, {"1.18", "1.17.1", "1.16.5", "1.15.8"}, 86320,
     "a patch can hit a recreated pod", "it carries the UID as a precondition"},
    {SWITCH(terminateNeverZero), kubelet, {"1.18", "1.17.10"}, 88440,
     "TerminatePod gives every container exit code 0", "it waits for quiet and uses 137; deleted pods start nothing"},
    {SWITCH(skipEmptyPatch), kubelet, {"1.18"}, 88591,
     "every status is sent", "an empty patch is skipped"},
    {SWITCH(inferExitWhenDeleted), kubelet, {"1.20"}, 95364,
     "a vanished container looks new", "in a deleted pod it gets the last state 137"},
    {SWITCH(unknownBecomes137), kubelet, {"1.20"}, 95561,
     "a container in an unknown state is waiting", "it is terminated with 137 if it was running"},
    {SWITCH(inferExitAlways), kubelet, {"1.22"}, 102821,
     "an exit is inferred only in deleted pods", "in all pods, and the restart count rises"},
    {SWITCH(workerStages), kubelet, {"1.22"}, 102344,
     "the sync loop terminates pods beside the worker", "the worker goes through Sync, Terminating and Terminated"},
    {SWITCH(keepCachedTerminal), kubelet, {"1.23", "1.22.6"}, 105462,
     "an evicted pod can return to Running", "a cached terminal phase outranks a computed one that is not"},
    {SWITCH(delayTerminalPhase), kubelet, {"1.24", "1.23.6", "1.22.9"}, 108366,
     "a terminal phase is sent at once", "it is held until the containers have stopped"},
    {SWITCH(terminateRespectsInit), kubelet, {"1.24", "1.23.13"}, 108366,
     "TerminatePod gives every unfinished container 137", "only those that could have run"},
    {SWITCH(createdIsWaiting), kubelet, {"1.24", "1.23.6", "1.22.10"}, 107845,
     "a created container is terminated with 0", "it is waiting"},
    {SWITCH(terminalNotReady), kubelet, {"1.25", "1.24.2", "1.23.8", "1.22.11"}, 110256,
     "a terminal pod can be Ready", "Ready and ContainersReady are forced to False"},
    {SWITCH(podGCMarksFailed), controlPlane, {"1.26"}, 110959,
     "the pod garbage collector only deletes", "it sets the phase to Failed first"},
    {SWITCH(kubeletDisruptionTarget), kubelet, {"1.26"}, 112360,
     "no DisruptionTarget condition", "the kubelet adds it when it evicts"},
    {SWITCH(terminalBeforeDelete), kubelet, {"1.27"}, 115331,
     "a pod can be removed while Pending or Running", "it gets a terminal phase first"},
    {SWITCH(coalescedWriter), kubelet, {"1.27"}, 116615,
     "versions wait in a queue that outlives the cache", "only the cached version is sent"},
    {SWITCH(sidecars), kubelet, {"1.28"}, 116429,
     "no sidecars; a pod that initializes again is Pending", "sidecars (gate on from 1.29); such a pod stays Running"},
    {SWITCH(reinitPendingPlain), kubelet, {"1.32"}, 126653,
     "a pod stays Running while init containers run again", "it is Pending"},
    {SWITCH(reinitPendingSidecar), kubelet, {"1.33"}, 128516,
     "initialization is judged from the reported states", "from the containers of the current sandbox"},
    {SWITCH(containerRestartRules), kubelet, {"1.35"}, 132642,
     "only the pod's restart policy counts", "a container's own policy outranks it"},
    {SWITCH(keepReadyOnRestart), kubelet, {"1.35"}, 134746,
     "a restarted kubelet resets probe results", "it carries ready and started over"},
    {SWITCH(inferInitSuccess), kubelet, {"1.36"}, 131317,
     "an init container with no record is waiting", "it is terminated with 0 once an app container exists"},

    {SWITCH(holdJudgedAtSnapshot), kubelet, {}, 0,
     "the writer asks whether containers could run when it merges", "it asks when it takes its snapshot"},
    {SWITCH(mergeKeepsTerminal), kubelet, {}, 0,
     "the writer overwrites a terminal phase in the API", "it keeps that phase and its reason"},
    {SWITCH(patchCarriesVersion), kubelet, {}, 0,
     "a patch lands on whatever the pod has become", "it carries the fetched resourceVersion as a precondition"},
  };
  // clang-format on
#undef SWITCH
  return table;
}

}  // namespace podproof::model
