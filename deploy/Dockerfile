# From the repository's root: docker build -f deploy/Dockerfile -t wye:local .

FROM python:3.11-bookworm AS build
WORKDIR /src
COPY MANIFEST.in README.md pyproject.toml requirements.lock setup.py ./
COPY services services
COPY shared shared
RUN python -m venv /opt/wye && /opt/wye/bin/pip install --no-cache-dir -c requirements.lock ".[postgresql]"
# The kernels are optional to pip, so a failed compile would pass in silence and leave a weak AI.
RUN /opt/wye/bin/python -I -c "from wye import ai; assert all(ai.compiled().values()), ai.compiled()"

FROM python:3.11-slim-bookworm
# tini passes signals on and reaps orphans. Redis is for `wye up` alone.
RUN apt-get update \
    && apt-get install -y --no-install-recommends redis-server tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data wye \
    && install -d -o wye -g wye -m 700 /data
COPY --from=build /opt/wye /opt/wye
ENV PATH=/opt/wye/bin:$PATH PYTHONUNBUFFERED=1
# A number, since Kubernetes cannot tell from a name that it is not root.
USER 10001:10001
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["tini", "--", "wye"]
CMD ["up", "--host", "0.0.0.0", "--data", "/data"]
