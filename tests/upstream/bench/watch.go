package main

import (
	"bytes"
	"encoding/json"
	"io"
	"runtime"
	"time"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kuberuntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/streaming"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/scheme"
	restwatch "k8s.io/client-go/rest/watch"
	"k8s.io/kubernetes/pkg/scheduler/backend/workloadmanager"
)

var lifecycle = []watch.EventType{watch.Added, watch.Modified, watch.Deleted}

// watchEvents adds, modifies and deletes each pod, through client-go's watch decoder, a map and the
// pod group manager.
func watchEvents(format, shape string, count int) round {
	mediaType := map[string]string{"json": kuberuntime.ContentTypeJSON, "protobuf": kuberuntime.ContentTypeProtobuf}[format]
	codecs := scheme.Codecs.WithoutConversion()
	info, _ := kuberuntime.SerializerInfoForMediaType(codecs.SupportedMediaTypes(), mediaType)
	frames := info.StreamSerializer

	var wire bytes.Buffer
	encoder := streaming.NewEncoder(frames.NewFrameWriter(&wire), frames.Serializer)
	for _, kind := range lifecycle {
		for i := range count {
			object := must(kuberuntime.Encode(info.Serializer, makePod(shape, i)))
			check(encoder.Encode(&metav1.WatchEvent{Type: string(kind), Object: kuberuntime.RawExtension{Raw: object}}))
		}
	}

	pods := map[types.UID]*v1.Pod{}
	groups := workloadmanager.New()
	return func() time.Duration {
		body := frames.NewFrameReader(io.NopCloser(bytes.NewReader(wire.Bytes())))
		decoder := restwatch.NewDecoder(streaming.NewDecoder(body, frames.Serializer),
			codecs.DecoderToVersion(info.Serializer, v1.SchemeGroupVersion))
		return timeEach(count*len(lifecycle), func(int) {
			kind, object, err := decoder.Decode()
			check(err)
			pod := object.(*v1.Pod)
			old := pods[pod.UID]
			pods[pod.UID] = pod
			switch kind {
			case watch.Added:
				groups.AddPod(pod)
			case watch.Modified:
				groups.UpdatePod(old, pod)
			default:
				groups.DeletePod(pod)
				delete(pods, pod.UID)
			}
		})
	}
}

// decodePods only decodes, with no watch decoder and nothing kept.
func decodePods(isJSON bool, shape string, count int) round {
	wires := make([][]byte, count)
	for i := range wires {
		wires[i] = must(makePod(shape, i).Marshal())
		if isJSON {
			wires[i] = encode(makePod(shape, i))
		}
	}
	return func() time.Duration {
		return timeEach(count, func(i int) {
			var pod v1.Pod
			if isJSON {
				check(json.Unmarshal(wires[i], &pod))
			} else {
				check(pod.Unmarshal(wires[i]))
			}
		})
	}
}

// heapOfOnePod is the mean size of decoded pods, which the scheduler keeps without managedFields.
func heapOfOnePod(shape string, count int) int {
	liveBytes := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := liveBytes()
	pods := make([]*v1.Pod, count)
	for i := range pods {
		check(json.Unmarshal(encode(makePod(shape, i)), &pods[i]))
		pods[i].ManagedFields = nil
	}
	defer runtime.KeepAlive(pods)
	return (liveBytes() - before) / count
}

func timeEach(count int, operation func(int)) time.Duration {
	start := time.Now()
	for i := range count {
		operation(i)
	}
	return time.Since(start) / time.Duration(count)
}
