FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/tagrec \
    && /opt/tagrec/bin/pip install --no-cache-dir --constraint /source/requirements.txt /source

FROM python:3.11-slim
COPY --from=build /opt/tagrec /opt/tagrec
RUN useradd --create-home --uid 10001 tagrec
USER 10001
WORKDIR /home/tagrec
ENV PATH=/opt/tagrec/bin:$PATH \
    NUMBA_CACHE_DIR=/home/tagrec/.cache/numba \
    PYTHONUNBUFFERED=1
# The build fails here if tagrec cannot answer.
RUN tagrec suggest --demo bread
EXPOSE 8000
ENTRYPOINT ["tagrec"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
