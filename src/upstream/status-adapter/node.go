package main

import (
	"runtime"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	kubetypes "k8s.io/kubernetes/pkg/kubelet/types"
)

// node is the rest of the kubelet, as the manager sees it. It knows only what the calls have said.
type node struct {
	// The last copy of each pod that the manager was given, and the mirrors of the static ones.
	pods    map[types.UID]*v1.Pod
	mirrors map[types.UID]types.UID
	// The informer's copy, as of the call at hand. For a static pod it can be the mirror.
	informed *v1.Pod
	couldRun bool
	// The one pod that the writer's next pass may look at.
	turn   types.UID
	closed bool
}

func (n *node) learnMirror(uid types.UID, pod *v1.Pod) {
	static := n.pods[uid]
	if static != nil && kubetypes.IsStaticPod(static) && pod != nil && kubetypes.IsMirrorPod(pod) {
		n.mirrors[uid] = pod.UID
	}
}

func (n *node) GetPodByUID(uid types.UID) (*v1.Pod, bool) {
	if pod := n.pods[uid]; pod != nil {
		if _, mirrored := n.GetMirrorPodByPod(pod); mirrored {
			return pod, true
		}
	}
	if n.informed == nil || n.informed.UID != uid || kubetypes.IsMirrorPod(n.informed) {
		return nil, false
	}
	return n.informed, true
}

func (n *node) GetMirrorPodByPod(pod *v1.Pod) (*v1.Pod, bool) {
	if n.informed == nil || n.informed.UID != n.mirrors[pod.UID] {
		return nil, false
	}
	return n.informed, true
}

func (n *node) TranslatePodUID(uid types.UID) kubetypes.ResolvedPodUID {
	for static, mirror := range n.mirrors {
		if mirror == uid {
			return kubetypes.ResolvedPodUID(static)
		}
	}
	return kubetypes.ResolvedPodUID(uid)
}

// GetUIDTranslations begins each pass of the writer, which passes whenever it likes and over all
// pods. A pod whose turn it is not is shown as a static one that has no mirror yet, which the writer
// skips, and as a mirror, whose sent version it keeps. So such a pass changes nothing for it.
func (n *node) GetUIDTranslations() (map[kubetypes.ResolvedPodUID]kubetypes.MirrorPodUID,
	map[kubetypes.MirrorPodUID]kubetypes.ResolvedPodUID) {
	if n.closed {
		// The writer heeds no context, so there is no other way to end it.
		runtime.Goexit()
	}
	toMirror := map[kubetypes.ResolvedPodUID]kubetypes.MirrorPodUID{}
	toPod := map[kubetypes.MirrorPodUID]kubetypes.ResolvedPodUID{}
	for static, mirror := range n.mirrors {
		toMirror[kubetypes.ResolvedPodUID(static)] = kubetypes.MirrorPodUID(mirror)
		toPod[kubetypes.MirrorPodUID(mirror)] = kubetypes.ResolvedPodUID(static)
	}
	for uid := range n.pods {
		if uid != n.turn {
			toMirror[kubetypes.ResolvedPodUID(uid)] = ""
			toPod[kubetypes.MirrorPodUID(uid)] = kubetypes.ResolvedPodUID(uid)
		}
	}
	n.turn = ""
	return toMirror, toPod
}

func (n *node) PodCouldHaveRunningContainers(*v1.Pod) bool { return n.couldRun }
