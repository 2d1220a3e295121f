# Looks into a pod that was started without genaware, and prints the verdict to its own log:
#   kubectl patch pod shop --subresource ephemeralcontainers --patch-file attach.yaml
#   kubectl logs shop -c genaware-attach -f
spec:
  ephemeralContainers:
    - name: genaware-attach
      image: genaware:0.2.0
      # It shares the processes of that container, in which the service has pid 1.
      targetContainerName: shop
      args: [attach, "1", --for, 10m, --out, /tmp/captures]
      securityContext:
        # Those of the service.
        runAsUser: 1654
        runAsGroup: 1654
