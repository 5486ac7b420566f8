<?xml version="1.0" encoding="UTF-8"?>
<articles>
  <article><hash>0123456789abcdef0123456789abcdef</hash><title>A dense rye loaf</title><users>12</users>
    <tags><tag><name>rye</name><count>9</count></tag><tag><name>baking</name><count>4</count></tag></tags></article>
  <article><hash>fedcba9876543210fedcba9876543210</hash><title>Crème brûlée</title><users>10</users>
    <tags><tag><name>crème</name><count>7</count></tag></tags></article>
</articles>
