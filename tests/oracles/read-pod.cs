// Reads each file as a pod, with Kubernetes' own client, which refuses a key or a type that the API
// does not have. Prints the names of its containers.
// package: KubernetesClient 21.0.8

using k8s;
using k8s.Models;

foreach (string path in args)
{
    V1PodSpec spec = KubernetesYaml.Deserialize<V1Pod>(File.ReadAllText(path), strict: true).Spec;
    Console.WriteLine(string.Join(' ', [
        .. spec.InitContainers?.Select(container => container.Name) ?? [],
        .. spec.Containers?.Select(container => container.Name) ?? [],
        .. spec.EphemeralContainers?.Select(container => container.Name) ?? []]));
}
