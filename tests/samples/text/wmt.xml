<?xml version="1.0" encoding="utf-8"?>
<dataset id="sample">
  <collection id="general">
    <doc id="news-7" origlang="de" domain="news">
      <src lang="de">
        <p>
          <seg id="1">Die Fähre legt mittags ab, wenn das Wetter es erlaubt.</seg>
          <seg id="2">Sie sagte: „Nehmt einen warmen Mantel mit“; niemand hörte zu.</seg>
          <seg id="3">Die heutige Sitzung wird auf 15 Uhr verschoben.</seg>
        </p>
      </src>
      <ref lang="mul" translator="A">
        <p>
          <seg id="1">The ferry departs at noon if the weather allows.</seg>
          <seg id="2">She said "take a warm coat"; no one listened.</seg>
          <seg id="3">今天的会议推迟到下午三点。</seg>
        </p>
      </ref>
      <hyp lang="mul" system="baseline">
        <p>
          <seg id="1">The ferry leaves at noon, weather permitting.</seg>
          <seg id="2">She said "bring a warm coat"; nobody did.</seg>
          <seg id="3">今天的会议改到下午三点开始。</seg>
        </p>
      </hyp>
      <hyp lang="mul" system="tuned">
        <p>
          <seg id="1">The ferry departs at noon if the weather permits.</seg>
          <seg id="2">She said "take a warm coat"; nobody listened.</seg>
          <seg id="3">今天的会议推迟到下午三点。</seg>
        </p>
      </hyp>
    </doc>
    <doc id="chat-2" origlang="de" domain="conversation">
      <src lang="de">
        <p>
          <seg id="1">Das Café ist montags geschlossen.</seg>
          <seg id="2">Bitte implementiere Quicksort in Python.</seg>
          <seg id="3">42</seg>
        </p>
      </src>
      <ref lang="mul" translator="A">
        <p>
          <seg id="1">The café is closed on Mondays.</seg>
          <seg id="2">请用 Python 实现 quick sort 算法。</seg>
          <seg id="3">42</seg>
        </p>
      </ref>
      <hyp lang="mul" system="baseline">
        <p>
          <seg id="1"></seg>
          <seg id="2">请用 Python 写一个 quick sort 函数。</seg>
          <seg id="3">42</seg>
        </p>
      </hyp>
      <hyp lang="mul" system="tuned">
        <p>
          <seg id="1">The café is closed on Mondays.</seg>
          <seg id="2">请用 Python 实现 quick sort。</seg>
          <seg id="3">42</seg>
        </p>
      </hyp>
    </doc>
  </collection>
</dataset>
