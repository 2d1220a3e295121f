# A service with genaware in it. These lines need no shell, and are the same for every base image
# and processor. Mount a volume that the service can write at /captures.
FROM mcr.microsoft.com/dotnet/aspnet:10.0-noble-chiseled
COPY --from=genaware:0.2.0 /opt/genaware /opt/genaware
ENV GENAWARE_OUT=/captures \
    CORECLR_ENABLE_PROFILING=1 \
    CORECLR_PROFILER="{6B1E5A0C-7D43-4F29-9C8E-3A52D0F7B914}" \
    CORECLR_PROFILER_PATH=/opt/genaware/loader-x64.so \
    CORECLR_PROFILER_PATH_ARM64=/opt/genaware/loader-arm64.so
COPY publish /app
USER 1654
ENTRYPOINT ["dotnet", "/app/shop.dll"]
