under: worlds.twitter
study:
  steps: 6
  step_length: 1h
  population: {file: testdata/people.csv}
  network: {generate: small-world, k: 6}
  topics:
    dam: {statement: The dam is unsafe, initial: "agent % 2 == 0 ? 0.7 : -0.7"}
    tax: {statement: Taxes should rise, initial: 0.2}
  worlds:
    twitter:
      activation: 0.6
      actions: all
      products: [Soap]
  timeline:
    - {step: 0, agent: 0, do: create_post, with: {content: The dam is unsafe}}
    - {step: 0, agent: 1, do: create_post, with: {content: "The dam is not unsafe #dam"}}
    - {step: 0, agent: 2, do: create_comment, with: {post_id: 1, content: Who says so?}}
cases:
  - each: [feed=chronological, feed_size=1, discovery=5, half_life=10m, scores=false, notifications=0, rounds=1, activation=0.2, weights=0.3,
      "hours=[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1]", posts_per_day=12, active_hours=hours, delay=90, "influence=agent % 3 * 5",
      "actions=[like_post]", "bias={create_post: 0.9}", "products=[Soap, Tea]", network_every=2, camps=agent % 2 + 1,
      post_length=20, rules.conformity=5, rules.phrasing=phrasing, "observed.file=testdata/cascade.csv"]
  - after: [{step: 0, agents: all, do: create_comment, with: {post_id: 1, content: "I have walked along that dam every day for forty years, in all weathers, and I have never seen it so full of water nor so badly cracked as it is this week."}}]
    each: [preview_length=100]
  - given: [feed=hot, feed_size=1]
    after: [{step: 0, agents: agent < 4, do: like_post, with: {post_id: 1}}, {step: 0, agents: agent > 12, do: dislike_post, with: {post_id: 1}},
      {step: 0, agents: all, do: create_post, with: {content: Hello, score: 2}}, {step: 0, agent: 9, do: like_post, with: {post_id: 2}}]
    each: [controversy=50]
  - {given: ["attention={}"], each: [attention.minutes=200, attention.spread=0, attention.share=0.2]}
  - {after: [{step: 0, agent: 0, do: like_post, with: {post_id: 1}}], each: [self_votes=false]}
  - given: ["roles={clerk: {actions: [like_post, repost]}}"]
    each: ["roles.clerk.actions=[create_post]", "roles.clerk.bias={repost: 0.9}"]
  - given: ["treatments={plain: {}, pushed: {score: 3}}"]
    each: [treatments.pushed.weight=20, treatments.pushed.score=-50, treatments.pushed.boost=0]
  - given: ["bots={farm: {accounts: agent > 18, posts: [The dam is unsafe], rate: 0.5}}"]
    each: [bots.farm.accounts=agent > 10, "bots.farm.posts=[The dam is not unsafe]", bots.farm.topic=tax, bots.farm.stance=-1, bots.farm.rate=1, bots.farm.amplify=true]
  - {given: ["moderation={claims: [dam], remove: true}"], each: ["moderation.claims=[tax]"]}
  - {given: ["moderation={keywords: [nothing], remove: true}"], each: [moderation.flag=agent < 10]}
  - given: ["moderation={keywords: [dam], label: Disputed}"]
    each: [moderation.reports=9, "moderation.keywords=[tax]", moderation.policy=No rumours, moderation.delay=3h, moderation.label=False, moderation.downrank=0,
      moderation.remove=true, moderation.ban_after=1, rules.label_effect=1]
  - given: ["moderation={keywords: [dam]}"]
    after: [{step: 2, agents: all, do: repost, with: {post_id: 1}}]
    each: [moderation.ban_links=true]
  - given: ["images={library: [{image: 'example:bridge.png', alt: The dam is unsafe}]}"]
    each: [images.library.0.alt=The dam is not unsafe, images.library.0.topic=tax]
  - given: ["images={library: [{image: 'example:bridge.png', alt: The dam is unsafe}]}", "actions=[create_post, like_post]", "bias={create_post: 0.5}"]
    each: ["images.library.0.image=example:cheque.png", images.library.0.stance=-1, images.shared=true]
  - given: ["observed={minute: [0, 120], size: [1, 9], depth: [0, 2], breadth: [1, 4]}"]
    after: [{step: 0, agents: agent > 9, do: repost, with: {post_id: 1}}]
    each: [observed.post=2, "observed.minute=[0, 240]", "observed.size=[1, 30]", "observed.depth=[0, 7]", "observed.breadth=[1, 20]"]
  - given: ["/worlds.city={}", /start=2026-01-05 06:00, /steps=8]
    after: [{step: 1, agents: all, do: warn, with: {content: A flood is coming, keyword: flood}}]
    each: [when_free=false, stories=0]

  - do: {step: 1, agents: agent < 9, do: create_post, with: {content: The dam is unsafe}}
    each: [with.content=The dam is not unsafe, with.topic=tax, with.stance=-1, with.score=-30]
  - do: {step: 1, agents: agent < 9, do: create_post, with: {content: Look, image: "example:bridge.png", alt: The dam is unsafe}}
    each: ["with.image=example:cheque.png", with.alt=The dam is not unsafe]
  - given: ["treatments={plain: {weight: 1000}, hidden: {boost: 0}}"]
    do: {step: 1, agents: agent < 9, do: create_post, with: {content: The dam is unsafe}}
    each: [with.treatment=hidden]
  - do: {step: 1, agents: agent < 9, do: create_comment, with: {post_id: 1, content: The dam is unsafe}}
    each: [with.post_id=2, with.content=The dam is not unsafe, with.topic=tax, with.stance=-1]
  - do: {step: 1, agents: agent < 9, do: create_comment, with: {post_id: 1, content: Look, image: "example:bridge.png", alt: The dam is unsafe}}
    each: ["with.image=example:cheque.png", with.alt=The dam is not unsafe]
  - do: {step: 1, agents: agent < 9, do: quote_post, with: {post_id: 1, quote_content: The dam is unsafe}}
    each: [with.post_id=2, with.quote_content=The dam is not unsafe, with.topic=tax, with.stance=-1]
  - do: {step: 1, agents: agent < 9, do: quote_post, with: {post_id: 1, quote_content: Look, image: "example:bridge.png", alt: The dam is unsafe}}
    each: ["with.image=example:cheque.png", with.alt=The dam is not unsafe]
  - {do: {step: 1, agents: all, do: like_post, with: {post_id: 1}}, each: [with.post_id=2]}
  - {do: {step: 1, agents: all, do: dislike_post, with: {post_id: 1}}, each: [with.post_id=2]}
  - {do: {step: 1, agents: all, do: repost, with: {post_id: 1}}, each: [with.post_id=2]}
  - {do: {step: 1, agents: all, do: like_comment, with: {comment_id: 3}}, each: [with.comment_id=99]}
  - {do: {step: 1, agents: all, do: dislike_comment, with: {comment_id: 3}}, each: [with.comment_id=99]}
  - after: [{step: 0, agents: all, do: like_post, with: {post_id: 1}}]
    do: {step: 1, agents: all, do: unlike_post, with: {post_id: 1}}
    each: [with.post_id=2]
  - after: [{step: 0, agents: all, do: dislike_post, with: {post_id: 1}}]
    do: {step: 1, agents: all, do: undo_dislike_post, with: {post_id: 1}}
    each: [with.post_id=2]
  - after: [{step: 0, agents: all, do: like_comment, with: {comment_id: 3}}]
    do: {step: 1, agents: all, do: unlike_comment, with: {comment_id: 3}}
    each: [with.comment_id=99]
  - given: [feed=post.dislikes, feed_size=1]
    after: [{step: 0, agents: all, do: dislike_comment, with: {comment_id: 3}}]
    do: {step: 1, agents: all, do: undo_dislike_comment, with: {comment_id: 3}}
    each: [with.comment_id=99]
  - given: ["moderation={reports: 20, policy: No rumours, keywords: [not], remove: true}"]
    do: {step: 1, agents: all, do: report_post, with: {post_id: 1, report_reason: Untrue}}
    each: [with.post_id=2, with.report_reason=Rude]
  - {given: &unheard [/topics.dam.heard=agent < 3, activation=0.2], do: {step: 1, agents: all, do: open_thread, with: {post_id: 1}}, each: [with.post_id=99]}
  - {given: *unheard, do: {step: 1, agents: all, do: search_posts, with: {query: dam}}, each: [with.query=otters]}
  - {given: *unheard, do: {step: 1, agents: all, do: search_hashtag, with: {hashtag: dam}}, each: [with.hashtag=otters]}
  - given: *unheard
    after: [{step: 0, agent: 0, do: edit_profile, with: {bio: The dam is unsafe}}]
    do: {step: 1, agents: all, do: search_user, with: {query: dam}}
    each: [with.query=otters]
  - {given: *unheard, do: {step: 1, agents: all, do: trend}}
  - {given: *unheard, do: {step: 1, agents: all, do: refresh}}
  - do: {step: 1, agents: all, do: do_nothing}
  - do: {step: 1, agents: all, do: visit}
  - {do: {step: 1, agents: all, do: follow, with: {followee_id: 0}}, each: [with.followee_id=12]}
  - {do: {step: 1, agents: all, do: unfollow, with: {followee_id: 0}}, each: [with.followee_id=12]}
  - {do: {step: 1, agents: all, do: mute, with: {mutee_id: 0}}, each: [with.mutee_id=12]}
  - {do: {step: 1, agents: all, do: block, with: {blockee_id: 0}}, each: [with.blockee_id=12]}
  - after: [{step: 0, agents: all, do: mute, with: {mutee_id: 0}}]
    do: {step: 1, agents: all, do: unmute, with: {mutee_id: 0}}
    each: [with.mutee_id=12]
  - after: [{step: 0, agents: all, do: block, with: {blockee_id: 0}}]
    do: {step: 1, agents: all, do: unblock, with: {blockee_id: 0}}
    each: [with.blockee_id=12]
  - given: &feeling ["/psyche={}"]
    do: {step: 1, agents: agent < 4, do: send_message, with: {recipient_id: 9, message: The dam is unsafe}}
    each: [with.recipient_id=12, with.message=The dam is not unsafe, with.topic=tax, with.stance=-1]
  - {given: *unheard, do: {step: 1, agents: all, do: edit_profile, with: {bio: The dam is unsafe}}, each: [with.bio=I keep bees]}
  - {given: *unheard, do: {step: 0, agent: 9, do: create_group, with: {group_name: The dam is unsafe}}, each: [with.group_name=Otters]}
  - given: *unheard
    after: [{step: 0, agent: 3, do: create_group, with: {group_name: The dam is unsafe}}]
    do: {step: 0, agents: all, do: join_group, with: {group_id: 1}}
    each: [with.group_id=99]
  - after: [{step: 0, agent: 3, do: create_group, with: {group_name: Bees}}, {step: 0, agents: all, do: join_group, with: {group_id: 1}},
      {step: 2, agent: 3, do: send_to_group, with: {group_id: 1, message: The dam is unsafe}}]
    do: {step: 1, agents: all, do: leave_group, with: {group_id: 1}}
    each: [with.group_id=99]
  - given: *feeling
    after: [{step: 0, agent: 3, do: create_group, with: {group_name: Bees}}, {step: 0, agents: all, do: join_group, with: {group_id: 1}}]
    do: {step: 1, agent: 3, do: send_to_group, with: {group_id: 1, message: The dam is unsafe}}
    each: [with.group_id=99, with.message=The dam is not unsafe, with.topic=tax, with.stance=-1]
  - given: *unheard
    after: [{step: 0, agent: 3, do: create_group, with: {group_name: The dam is unsafe}}]
    do: {step: 1, agents: all, do: listen_from_group}
  - do: {step: 1, agents: all, do: purchase_product, with: {product_name: Soap, purchase_num: 1}}
    given: ["products=[Soap, Tea]"]
    table: events # which is the record of sales
    each: [with.product_name=Tea, with.purchase_num=5]
  - {do: {step: 1, agent: 3, do: interview, with: {prompt: How are you?}}, table: events, each: [with.prompt=Where are you?]}
  - do: {step: 1, agent: 3, do: promote, with: {content: The dam is unsafe, budget: 12}}
    each: [with.content=The dam is not unsafe, with.topic=tax, with.stance=-1, with.audience=agent < 3, with.budget=1, with.price=6]
  - do: {step: 1, agents: all, do: from_table, with: {file: testdata/posts.csv}}
    each: [with.file=testdata/likes.csv, with.rows=1]

  - given: &forums ["subreddits={bees: agent < 12, otters: agent > 5}"]
    each: [subreddits.bees.members=agent < 3]
  - {given: *forums, do: {step: 1, agents: all, do: join_subreddit, with: {subreddit: bees}}, each: [with.subreddit=otters]}
  - {given: *forums, do: {step: 1, agents: all, do: leave_subreddit, with: {subreddit: bees}}, each: [with.subreddit=otters]}
  - {given: *forums, do: {step: 1, agents: agent < 9, do: create_post, with: {content: The dam is unsafe, subreddit: bees}}, each: [with.subreddit=otters]}
