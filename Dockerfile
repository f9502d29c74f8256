FROM python:3.11-slim AS build
RUN pip install --no-cache-dir "uv==0.13.15"
WORKDIR /src
COPY . .
RUN uv venv /opt/tonecheck/venv \
    && uv pip install --no-cache --compile-bytecode --python /opt/tonecheck/venv \
       --constraints requirements.lock .
# Download and build both models. Naming each pack makes a failed download fail the build.
ENV PATH=/opt/tonecheck/venv/bin:$PATH HF_HOME=/opt/tonecheck/model
RUN tonecheck check --rules semantic "Fine." \
    && tonecheck check --rules semantic-small "Fine." \
    && chmod -R a+rX /opt/tonecheck

FROM python:3.11-slim
RUN groupadd --gid 10001 tonecheck \
    && useradd --uid 10001 --gid 10001 --no-log-init --home-dir /tmp tonecheck \
    && install -d -o 10001 -g 10001 /var/lib/tonecheck
COPY --from=build /opt/tonecheck /opt/tonecheck
# DATABASE_URL stays unset, so that a secret's file can give it.
ENV PATH=/opt/tonecheck/venv/bin:$PATH \
    HF_HOME=/opt/tonecheck/model \
    HF_HUB_OFFLINE=1 \
    XDG_DATA_HOME=/var/lib \
    HOST=0.0.0.0 \
    TONECHECK_MONITOR_PORT=9464
USER 10001:10001
WORKDIR /var/lib/tonecheck
VOLUME /var/lib/tonecheck
EXPOSE 3000 9464
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import http.client as h, os, sys; c = h.HTTPConnection('127.0.0.1', int(os.environ['TONECHECK_MONITOR_PORT'])); c.request('GET', '/healthz'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["tonecheck"]
CMD ["serve"]
