# An unchanged image, watched from its start. An init container brings genaware.
apiVersion: v1
kind: Pod
metadata:
  name: shop
spec:
  securityContext:
    runAsNonRoot: true
    runAsUser: 1654
  initContainers:
    - name: genaware
      image: genaware:0.2.0
      args: [env, --copy, /genaware]
      volumeMounts:
        - {name: genaware, mountPath: /genaware}
  containers:
    - name: shop
      image: shop:1.0
      env:
        - {name: GENAWARE_OUT, value: /captures}
        - {name: CORECLR_ENABLE_PROFILING, value: "1"}
        - {name: CORECLR_PROFILER, value: "{6B1E5A0C-7D43-4F29-9C8E-3A52D0F7B914}"}
        - {name: CORECLR_PROFILER_PATH, value: /genaware/loader-x64.so}
        - {name: CORECLR_PROFILER_PATH_ARM64, value: /genaware/loader-arm64.so}
      volumeMounts:
        - {name: genaware, mountPath: /genaware, readOnly: true}
        - {name: captures, mountPath: /captures}
  volumes:
    - {name: genaware, emptyDir: {}}
    - {name: captures, emptyDir: {}}
